"""The words of people_pages.py. Alternatives are parted by |, and {name} is filled in."""

ZH = {
    "surname": "王|李|张|刘|陈|杨|黄|赵|周|吴|徐|孙|马|胡|郭|林|何|高|罗|郑|梁|谢|宋|唐|韩|方|文|金|程|欧阳",
    "given": "明|远舟|听澜|清和|望舒|知许|见山|雨眠|书昀|若溪|平|青|晓岚|立行|思齐|文博|嘉树|宁|一川|静姝",
    "rare": "扎西|次仁|格桑|卓玛|乌云|其木格|巴特尔|阿依|古丽|买买提|娜仁|迮明|贠远|央金",
    "place": "东海|南江|北原|青岚|云岭|西川|江宁|临海|中原|岭南",
    "university": (
        "{place}大学|{place}理工大学|{place}师范大学|{place}医科大学|{place}工业大学|{place}财经大学"
        "|{place}理工学院"
    ),
    "unit": "计算机学院|化学化工学院|文学院|经济管理学院|生命科学学院|法学院|机械工程学院|物理系",
    "hospital": "{place}市第一人民医院|{place}大学附属医院|{place}省肿瘤医院|{place}口腔医院",
    "ward": "皮肤科|心内科|骨科|神经外科|儿科|肿瘤科",
    "firm": "{place}正衡律师事务所|{place}天合律师事务所|{place}明理律师事务所",
    "company": "{place}科技有限公司|{place}药业股份有限公司|{place}机械集团|{place}银行",
    "academic": "教授|副教授|讲师|研究员|副研究员|助理教授|特聘教授",
    "doctor": "主任医师|副主任医师|主治医师",
    "lawyer": "合伙人|高级合伙人|专职律师",
    "officer": "总经理|财务总监|独立董事|董事长|总工程师",
    "academic areas": (
        "机器学习|计算机视觉|自然语言处理|有机合成|多相催化|古典文献学|宏观经济|公司金融|植物分子遗传"
        "|流体力学|刑法学|量子信息|城市社会学|智能制造|数据库系统|高分子材料|教育政策|中国近代史"
    ),
    "doctor areas": "冠心病|高血压|心律失常|银屑病|关节置换|脑肿瘤|儿童哮喘|种植牙",
    "lawyer areas": "资本市场|争议解决|知识产权|投资并购|劳动法|破产重整|刑事辩护|婚姻家事",
    "officer areas": "财务管理|风险控制|市场营销|供应链管理|工艺设计",
    "major": "应用数学|物理学|软件工程|临床医学|法学|经济学|化学",
    "paper": (
        "基于{word}的{word}方法研究|{word}与{word}的关系及其影响|面向{word}的{word}分析"
        "|论{word}中的{word}问题"
    ),
    "word": "稀疏图|深度模型|区域发展|制度变迁|界面反应|多源数据|风险评估|细胞分化|社会网络|结构优化",
    "venue": "{place}学报|{place}大学学报(自然科学版)|中国{word}杂志|{word}研究|{word}与应用",
    "citation": (
        "{authors}. {paper}[J]. {venue}, {year}, 42(3): 11-{n}."
        "|{authors}，{paper}，{venue}，{year}年第{n}期|《{paper}》，《{venue}》{year}年第{n}期"
        "|“{paper}”，载《{venue}》，{year}|{authors}：《{paper}》，{venue}，{year}（CSSCI）"
        "|{paper}，{venue}，{year}，第一作者|{year}#{paper}#{venue}|{paper}，{word}教育，{year}，获优秀论文奖"
    ),
    "grant": (
        "国家自然科学基金面上项目，{paper}，{year}.01-2026.12，{n}万元，主持"
        "|{paper}（省社科基金项目，{year}），负责人|主持教育部课题“{paper}”，{year}"
    ),
    "award": (
        "{year}年 省科技进步二等奖（{paper}）|{year}年获{university}优秀教师称号"
        "|{authors}，{paper}，省自然科学一等奖，{year}"
    ),
    "patent": (
        "{authors}. 一种{word}的{word}方法及装置, ZL{year}10332451.5, {year}"
        "|{authors}，{word}检测系统，发明专利，{year}"
    ),
    "course": "《{word}》，本科生课程，{n}学时|{word}导论（{year}年秋季）|{word}专题研究（研究生）",
    "news": "{year}.05 一篇论文被 AAAI {year} 接收|{year}年3月，论文“{paper}”被{venue}录用，祝贺{person}！",
    "note": (
        "在国内外期刊发表论文{n}余篇，出版专著2部。|近五年代表性论文如下（*为通讯作者）："
        "|完整列表请见 Google Scholar|以第一作者在{venue}、{venue}等期刊发表SCI论文{n}篇。"
    ),
    "service": (
        "《{venue}》编委|中国{word}学会理事|IEEE Transactions on Imaginary Systems 审稿人"
        "|{university}兼职教授"
    ),
    "student": "{person}（{year}级博士生）|{person}，硕士，{year}年毕业，现就职于{company}",
    "bio": "{name}，男，{title}，博士生导师。{year}年毕业于{school}，获博士学位。"
    "曾任{former}讲师，现任{employer}{title}。"
    "|{name}，{employer}{title}。{year}年在{school}获得博士学位，之后在{former}从事博士后研究，师从{person}教授。"
    "|{name}，女，1978年生，医学博士。{year}年毕业于{school}，曾赴{former}访问一年。"
    "|我是{employer}的{title}。此前，我在{school}获得博士学位，导师是{person}教授。"
    "|{title}，硕士生导师。本科毕业于{former}，博士毕业于{school}。获{former}青年学者奖。"
    "|{name}先生：1969年出生，硕士学历，毕业于{school}。历任{former}部门经理、副总经理，现任{employer}{title}，兼任{company}监事。",
    "interests": (
        "主要从事{areas}等方面的研究，主持国家自然科学基金3项，发表论文{n}余篇。|研究方向为{areas}。"
        "|主要研究领域包括{areas}，在{venue}等期刊发表论文多篇。|擅长{areas}等。"
        "|专注于{areas}等领域，具有丰富的实务经验。"
    ),
    "remark": (
        "欢迎有志于科研的同学报名，简历请见附件。"
        "|作为项目主持人完成知识表示方面的课题多项，多次应邀出席国际会议。|所在实验室成立于{year}年。"
        "|合作者：{person}、{person}|成果被多家媒体报道，并接受记者采访。"
        "|发布时间：{year}-03-04 来源：{unit}"
    ),
    "degree": (
        "{year}.09-2016.06 {school} {major} 博士|{year}年，{school}，{major}，硕士|博士，{school}，{year}"
    ),
    "job": "2019.07-至今 {employer} {title}|{title}，{employer}，2020至今",
    "past job": "2012.07-2019.06 {former} 讲师|2015-2016，{former}，访问学者",
    "labels": "姓名|职称|所在单位|电子邮箱|研究方向",
    "bio heading": "个人简介|基本信息|简介",
    "themes heading": "研究内容",
    "no theme": "{grant}|{person}|{paper}|开源工具：代码、数据",
    "theme": "围绕其中的基本问题，发展新的理论与方法。",
    "side page": "招生信息#{name}{title}每年招收博士生2名，研究方向为{areas}。#欢迎同学报考。",
    "areas heading": "研究方向|研究领域|专业领域|研究兴趣",
    "degree heading": "教育经历|教育背景|学习经历",
    "job heading": "工作经历|任职经历",
    "citation heading": "代表性论文|发表论文|科研成果|近期主要论著|论文与专利",
    "grant heading": "科研项目|承担课题|科研成果",
    "award heading": "获奖情况|荣誉奖励|主要成果",
    "patent heading": "授权专利|科研成果|论文与专利",
    "course heading": "讲授课程|教学工作",
    "news heading": "最新动态|新闻",
    "service heading": "学术兼职|社会服务",
    "student heading": "指导学生|团队成员",
    "menu": "首页|学院概况|师资队伍|科学研究|人才培养|党建工作|招生就业|联系我们",
    "general title": "师资队伍|教师简介|专家介绍|导师风采|专业人员",
    "footer": (
        "版权所有 © {site}|Copyright © {year} {site} 地址：{place}市学府路1号"
        "|地址：{place}市学府路1号 邮编：200000"
    ),
    "lab": "智能计算实验室|{surname}{given}课题组|先进材料研究中心|VISTA Lab",
    "roster title": "教授|师资队伍|专家团队|杰出人才|学院领导|专业人员|{ward}|研究人员|博士生导师",
    "other": "我院{name}{title}荣获省科技进步一等奖#近日，省科学技术奖励大会召开，我院{name}{title}获一等奖。"
    "#{bio}"
    "|{name}：把论文写在大地上"
    "#{name}，我校{title}，每天六点到实验室。“做研究要坐得住冷板凳。”他告诉记者。#{bio}"
    "|{paper}#报告人：{name} {title}#时间：5月6日下午#地点：信息楼201#报告人简介：#{bio}"
    "|{name}{title}#报告题目：{paper}#报告时间：5月6日#报告地点：201#{bio}"
    "|{former}{name}教授来我院作学术报告#5月6日上午，{name}教授应邀来访，师生出席了报告会。#{bio}"
    "|干部任前公示#{bio}拟任院长。#公示期为5个工作日，特此公示。"
    "|讣告#{name}同志因病逝世，享年88岁。#{bio}"
    "|{word}#课程代码：CS201 学分：4 学时：64#课程简介#本课程讲授{areas}。#主讲教师#{bio}"
    "|{lab}#实验室成立于{year}年，现有教授3人、博士研究生20人。#研究方向#{areas}#负责人#{bio}"
    "|{ward}#科室始建于{year}年，现有主任医师5名，擅长{areas}的诊治。#科室主任#{name}"
    "|{major}#本专业培养本科、硕士和博士研究生，现有教授12人。#研究方向：{areas}"
    "|{name}课题组招聘博士后#课题组因工作需要招聘博士后2名。#合作导师#{bio}#岗位职责"
    "#从事{areas}研究。#任职要求#具有博士学位。"
    "|民事判决书#原告：{name}，男，1980年1月1日出生，{company}经理。#被告：{company}。"
    "#本院认为，被告应当还款。"
    "|应聘登记表#姓名#性别#学历#职称#毕业院校#联系电话"
    "|{paper}#作者：{name} 来源：{venue}#{word}是{word}的基础，本文分析了{word}与{word}的关系。"
    "|{lab}#负责人：{name} {title}"
    "#{lab}隶属于{employer}，由{name}教授负责。实验室重点关注{areas}，欢迎加入我们。"
    "|科研成果#{citation}#{citation}#{citation}#{grant}",
}

EN = {
    "surname": (
        "Oakhill|Tarnell|Anders|Dorrel|Wenlock|Farrant|Okoro|Lindt|Vance|Abara|Young|Long|van Meer|Li|He"
        "|Marsh|Haddad|Varga|O'Dell|Núñez|Park"
    ),
    "given": (
        "Maren|Ivo|Pell|Ilse|Tobias R.|Odile|Ada|Joel|Ines|Ravi|Will|Grace|Xiaoming|Jun|Mary Ann|J. Omar"
        "|Sun-Hee"
    ),
    "place": "Northfield|Westmoor|Eastbrook|Southgate|Halden|Lakemont|Redcliff|Ashby",
    "university": (
        "{place} University|University of {place}|{place} Institute of Technology"
        "|{place} State University|{place} College"
    ),
    "unit": "Department of Chemistry|School of Computer Science|Department of History|Faculty of Economics",
    "hospital": "{place} General Hospital|{place} Medical Center|{place} Clinic",
    "ward": "Dermatology|Cardiology|Pediatrics",
    "firm": "{place} & {place} LLP|{place} Law Group|{place}, {place} & Vane|{place} & Associates",
    "company": "Brightlane Ltd|Quillon Systems|Lumen Labs|Norvia",
    "academic": (
        "Professor|Associate Professor|Assistant Professor|Senior Lecturer|Postdoctoral Researcher"
        "|PhD student|Research Scientist"
    ),
    "doctor": "Cardiologist|Attending Physician|Surgeon",
    "lawyer": "Partner|Associate|Of Counsel|Shareholder",
    "officer": "Chief Technology Officer|Senior Software Engineer|Managing Director",
    "academic areas": (
        "machine learning|computer vision|organic synthesis|catalysis|medieval history|monetary policy"
        "|plant genetics|fluid mechanics|moral philosophy|quantum information|urban sociology|databases"
        "|causal inference|education policy|distributed systems"
    ),
    "doctor areas": "heart failure|hypertension|psoriasis|joint replacement|childhood asthma|sports medicine",
    "lawyer areas": (
        "commercial litigation|estate planning|real estate|employment law|criminal defense|family law"
        "|bankruptcy"
    ),
    "officer areas": "cloud computing|product strategy|risk management|supply chains",
    "major": "Physics|Computer Science|Economics|History|Biology",
    "paper": (
        "Learning {word} from {word}|On the Limits of {word} in {word}|A study of {word} and its effect"
        " on {word}|Towards robust {word} with {word}"
    ),
    "word": (
        "sparse graphs|copper surfaces|labour markets|noisy data|cell growth|social networks|early print|risk"
    ),
    "venue": (
        "Journal of Imaginary Results|Proceedings of the {place} Conference on Data|{place} Review"
        "|Mind and Matter|NeurIPS|Phys. Rev. Z|Cell Systems"
    ),
    "citation": (
        "{authors} ({year}). {paper}. {venue}, 12(3), 11-{n}.|{authors}. {paper}. In {venue}, {year}."
        '|"{paper}," {venue} {n} ({year})|{paper} (with {person}), {venue}, forthcoming'
        "|{paper}#{authors}#{venue}, {year}|{authors}#{paper}#{venue} {year}|{paper}. {venue}, {year}"
        "|{paper}#with {person}|{year}#{paper}#{venue}|{surname}, {surname}, and {surname}. {paper},"
        " {venue} ({year})."
        "|{paper}, ICXE {year}, {place}, May 14-20: 42-{n} (Best Paper Award)"
    ),
    "grant": (
        "NSF Grant 1829268: {paper}, PI, {year}-2026, $500,000|{paper} ({year}-2025), funded by the"
        " {place} Foundation"
    ),
    "award": (
        "{place} Prize, {year}|Best Paper Award, {venue}, {year}|{former} Young Investigator Award"
        "|MIT TR35, {year}"
    ),
    "patent": "{authors}. Method for {word}. US Patent 10,332,451, {year}",
    "course": (
        "CS 4{n}: {paper}, Spring {year}|Introduction to {word} and {word} (Fall {year})"
        "|Advanced Topics in the History of {word}"
    ),
    "news": (
        'May {year}: Our paper "{paper}" was accepted to {venue}!|[{year}] I gave a talk on {word} at'
        " {former}.|{year}: Two papers accepted at NeurIPS {year}. Congratulations, {person}!"
    ),
    "note": (
        "* denotes equal contribution|See my Google Scholar page for a full list of my papers."
        "|I have published more than {n} papers in journals such as {venue}."
    ),
    "service": (
        "U.S. District Court, Southern District of {place}, {year}|Reviewer for {venue}"
        "|Program Committee, {venue} {year}|Associate Editor, {venue}|Journal of Imaginary Results and"
        " Methods"
    ),
    "student": (
        "{person}, {paper}. July {year}. First employment: {company}|{person}, PhD {year}, now Assistant"
        " Professor at {former}|{person} (co-advised with {person}), {year}"
    ),
    "bio": "{name} is a {title} at {employer}. She received her Ph.D. from {school} in {year}, and was a"
    " lecturer at {former}."
    "|I am a {title} at {employer}. Previously, I was a postdoc at {former}, working with Prof."
    " {person}. I got my PhD from {school}."
    "|Before joining {employer} in {year}, {name} worked at {former}. He holds degrees from {school}."
    "|{name} is the founding {title} of the practice. She is a graduate of {school}, and a member of"
    " the {place} Bar Association. Clients value her counsel.|Mr. {name} advises companies on"
    " {areas}. He attended {school} and clerked at {former}.|{name} earned a doctorate from {school}"
    " and trained at {former}. She has won the {former} Teaching Award."
    "|{name} has more than {n} years of experience helping clients and their families. He graduated"
    " from {school} in {year}.",
    "interests": (
        "My research interests include {areas}.|Her work focuses on {areas}, and is supported by NSF,"
        " DARPA, etc.|I am broadly interested in {areas}.|He specializes in {areas}."
        "|His practice focuses on {areas}."
    ),
    "remark": (
        "We are hiring! If you would like to join our group, send us your CV."
        "|Our work was announced in a press release.|Call us today, and we will help you with your case."
        "|Prof. {person} was my advisor.|Last updated: May {year}"
    ),
    "degree": (
        "Ph.D. in {major}, {school}, {year}|PhD in {major}, {year}#{school}|{school}#B.A., {major}#{year}"
        "|J.D., {school}"
    ),
    "job": "{title}, {employer}, 2019 - present|{employer}#{title}#2020 - Present",
    "past job": "Lecturer, {former}, 2012 - 2019|Visiting Scholar#{former}#2015 - 2016",
    "labels": "Name|Title|Affiliation|Email|Research Interests",
    "bio heading": "Biography|About|Overview|About Me",
    "themes heading": "Research",
    "no theme": "{grant}|{person}|{paper}|{surname}Bench: code, data",
    "theme": "We build new methods here, and test them in practice.",
    "side page": "Openings#I am looking for students to join my group at {employer}. I work on {areas}."
    "#Send me your CV, and tell me what interests you."
    "|Prospective Students#I am a {title} at {employer}, and I take two students a year.#Apply by May."
    "|Join the group#{bio}#We have two funded positions."
    "|Teaching#I teach these courses at {employer}, where I am a {title}.#{course}#{course}",
    "areas heading": "Research Interests|Interests|Practice Areas|Areas of Expertise|Specialties",
    "degree heading": "Education|Education & Training",
    "job heading": "Experience|Appointments",
    "citation heading": (
        "Publications|Selected Publications|Research|Working Papers|Recent Work|Things I Wrote"
    ),
    "grant heading": "Grants|Funded Projects",
    "award heading": "Honors & Awards|Recognition",
    "patent heading": "Patents|Publications",
    "course heading": "Teaching|Courses|This Year",
    "news heading": "News|Recent Updates|Lately",
    "service heading": "Service|Professional Activities",
    "student heading": "Students|Alumni",
    "menu": "Home|About|People|Research|Publications|News|Contact",
    "general title": "Faculty Profile|People|Our Team|Home",
    "footer": "© {year} {site}. All rights reserved.|Copyright {year} {site}|Powered by Jekyll",
    "lab": "{surname} Lab|Catalysis Group|VISTA Lab",
    "roster title": "Faculty|People|Our Attorneys|Find a Doctor|Leadership|{ward}|Who we are|{lab}",
    "other": '{name} wins {place} Prize#"I am delighted," said {name}.#{bio}'
    "|{paper}#Speaker: {name}#In this talk I describe {word}.#About the speaker#{bio}"
    "|Five questions with {name}#{bio}#What brought you here?#I like {word}.#What is next?#More {word}."
    "|{lab}#We study {areas}. Our group is led by {name}, {title} at {employer}.#Members#{student}#{student}"
    "|CHEM 201: {word}#Instructor: {name}#Syllabus#Homework is due weekly."
    "|{paper}#Posted on May 6, {year} by {name}#We looked at {word}, and you should too."
    "#About the author#{bio}"
    "|{paper}#{authors}#Abstract#We present a method for {word} that improves on {word}."
    "|{employer} welcomes {name}#We are pleased to announce that {name} has joined us as {title}.#{bio}"
    "|In memoriam: {name}#{name} passed away on May 6.#{bio}"
    "|{ward}#Our team treats {areas}. Call us to make an appointment.#Our doctors#{person}#{person}"
    "|{word} and {word}#Interests#{areas}#What decides whether {word} grows? The group builds models"
    " of {word}."
    "|{surname} Lab at {employer}#{name}, {title}#Our lab works on {areas}. We are hiring!#Lab news#{news}"
    "|Publications#{citation}#{citation}#{citation}"
    "|Join us#About me#I work on {areas}.#PhD positions#Applicants should send a CV and transcripts."
    "#Requirements#A degree in {major}."
    "|Open positions#We are looking for students interested in {areas}. Write to {name}.#Requirements"
    "#A degree in {major}.",
}

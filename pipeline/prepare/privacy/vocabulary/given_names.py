"""Common given names, folded, without those that are mostly words, places or products."""

from pipeline.prepare.privacy.vocabulary.words import word_set

GIVEN_NAMES = word_set("""
    aaliyah aarav aaron abby abdul abdullah abigail adam aditi aditya adrian adriana agnes ahmad
    ahmed aidan aiko aisha akira alan albert alberto alejandra alejandro alessandra alessandro
    alex alexander alexandra alexandre alexis alfred ali alice alicia alina alison allison
    alvaro alyssa amanda amara amelia amelie amina amir amit amy ana ananya anders andre andrea
    andreas andrei andres andrew andy angela angelo anika anil anita anja ann anna anne annie
    anthony antoine anton antonio aoife arjun arthur arturo ashley astrid audrey ava ayesha
    barbara barry beatrice beatriz becky ben benjamin bernard beth bethany betty beverly bianca
    billy bjorn blake bobby bonnie brad bradley brandon brenda brendan brett brian brianna
    bridget brittany bruce bruno bryan caitlin caleb cameron camila camille carl carla carlo
    carlos carmen caroline carolyn carrie casey catarina catherine cathy cecilia celine chad
    charles charlie chen cheryl chiara chinedu chloe chris christina christine christopher cindy
    claire clara claudia clive cody colin connor courtney craig cristina curtis cynthia dale
    damian dan dana daniel daniela danielle danny daria darren dave david davide debbie deborah
    debra deepa deepak denise dennis derek diana diane diego dieter dimitri dmitri dominic
    donald donna doris dorothy doug douglas duncan dylan eddie edith eduardo edward eileen
    elaine eleanor elena eli elias elijah elisa elise elizabeth ellen ellie elodie emeka emil
    emilia emilie emily emma enrique eric erica erik erika erin esther ethan eugene eva evan
    evelyn fabio farah fatima federico felipe felix fernanda fernando fiona florian frances
    francesca francesco francis francisco francois fred freya gabriel gabriela gail gareth gary
    gavin gemma geoff george gerald gerard gina giorgio giovanni giulia giuseppe glenn gloria
    gordon graham greg gregory greta guilherme guillaume gustavo hamza hana hanna hannah hans
    harold harriet harry hassan hector heidi helen helena helga henri henrik henry hiroshi
    howard hugh hugo hussein ian ibrahim igor imani imran ines ingrid irene irina isaac isabel
    isabella isabelle ivan jackie jacob jacqueline jacques jake jamal james jamie jane janet
    janice jared jasmine jason javier jeff jeffrey jen jenna jennifer jenny jens jeremy
    jerry jess jesse jessica jill jim jimmy joan joana joanna joanne joao joe joel johan johanna
    johannes john johnny jon jonas jonathan jorge jose joseph josh joshua joyce juan judith judy
    julia julian juliana julie julien julio jurgen justin kai karen karim karin karl kate
    katherine kathleen kathryn kathy katie katrin katya kayla keith kelly ken kenji kenneth
    kerry kevin khalid kieran kim kimberly kirsten klaus kofi kristen kurt kwame kyle lakshmi
    lara larry lars laura lauren laurent lawrence layla lea leah leila lena leo leon leonardo
    leslie liam linda lindsay lisa liz logan lorenzo lori louis louise luc luca lucas lucia lucy
    luigi luis luisa lukas luke lydia lynn maddie madeleine magdalena malik mandy manuel manuela
    marc marcel marcelo marcia marco marcos marcus margaret maria mariam mariana marie marilyn
    marina mario marion marisa markus marta martha martin martina mary maryam mateo mathieu matt
    matteo matthew matthias maureen maya meera megan mehmet mei melanie melissa michael
    michel michele michelle miguel mike mikhail miriam mohamed mohammad mohammed molly monica
    monika muhammad mustafa nadia nancy naomi natalia natalie natasha nathalie nathan neha neil
    ngozi niamh nicholas nicola nicolas nicole nigel nikhil nikolai nina noah noor nora norman
    oksana olga oliver olivia olivier omar oscar owen pablo pamela paola paolo pascal patricia
    patrick paul paula paulo pavel pedro peggy pete peter petra phil philip philippe phoebe
    pierre pilar piotr pooja pradeep priya rachel rafael rahul raj rajesh ralph ramon randy
    raquel rashid raul ravi raymond rebecca renata renee ricardo richard rick rita robert
    roberta roberto rodrigo roger rohan ron ronald rosa ross roy russell ruth ryan sabine
    sabrina sakura sally salma sam samantha samir samuel sandeep sandra sanjay sara sarah scott
    sean sebastian sergei sergio seth shane shannon sharon shawn sheila shirley silvia simon
    simone sinead siobhan sofia sonia sophia sophie stacy stanley stefan stefano stella
    stephanie stephen steve steven stuart sunil sunita suresh susan susanne suzanne sven
    svetlana sylvia sylvie takashi tamara tanya tara tariq tatiana taylor ted teresa terry tessa
    theo theresa thierry thomas tiago tiffany tim timothy tina tobias toby todd tom tomas tommy
    tony tracy travis trevor tyler tyrone ursula uwe valentina valeria valerie vanessa vera
    veronica vicky victor victoria vijay vikram vincent vivian vladimir walter wanda wayne wei
    wendy william wolfgang xavier yasmin yolanda youssef yuki yusuf yvonne zach zachary zainab
    zoe""")

# From regions for which Faker has few names, or none in Latin letters.
MORE_GIVEN_NAMES = word_set("""
    abdi abdullahi abebe abena abhishek adaeze adebayo adwoa afua aigerim akosua akshay aleksandr
    aleksei alexei amadou aminata anatoly anh anjali ankit anush arash ardeshir arman artem ashwin
    asma ayaan ayodele ayumi azadeh babak babatunde bao behnam bilal bogdan bongani boris chiamaka
    chidi chinonso chioma daiki daisuke dalia darius dariusz dawit deshawn dilnoza dinesh divya
    dmitriy dmitry dmytro duc ebony efua ekaterina emre eszter eun eunji evgeny fadi faisal farhad
    farida farouk fatou femi folasade funke gaurav goran gurpreet habib hadiza hafsa hai hamid hanh
    hao haruka haruto hiba hieu hina hiro hoa hui huong hyun hyunwoo idris ifeoma ilya isha ishaan
    jalen jian jiho jihoon jin jing jisoo jiwoo jun junho kaito kamal kamau kaori kareem karthik
    kavya kazuki keisha keiko kemi kenta khadija khanh kiran kourosh kwabena kwesi lakisha latoya
    lerato lindiwe linh mahmoud mahsa maksim malia mamadou manpreet marwa mehdi mehwish mei meiling
    milos minh minjun minji misaki mohsen moussa mykola nadezhda naledi nasir nasrin naveen nkechi
    nomvula nour nurul obinna oleksandr olena olumide omid ousmane parisa prakash pranav priyanka
    qing quang rahel rana rania reem reza rin riya rohit ryo ryota sadia samira sana sanjana sasha
    satoshi seojun seoyeon shabnam shanice shirin shreya sipho siti sneha sora suleiman sung tamika
    tanvi taras temitope thabo thandi thandiwe thanh thao thuy tigist trang tuan tunde usman varun
    vasily vivek wanjiru waleed xiao xin xiuying yan yara yasmine yetunde yevgeny ying yousef yuan
    yulia yumi yuna yuri yusra yuto zahra zanele zeynep zhen ziad zoran""")

# The short forms that people go by, which lists made from birth records lack.
NICKNAMES = word_set("""
    abi addy aggie alfie archie babs barb baz bex bea becca bernie bert beto biddy caz cass cece
    chaz chema chucho cris dani daz debs deb dom dottie drea duda effie fede fer fran frankie gabe
    gabi gaz gigi gus gwen hal hattie izzy jules jojo josie kaz kasia kev kiki kuba lalo len lexi
    libby lottie lou lulu lupe maggie mags manny manu marge mel mick micky mimi misha moe
    nacho nando nat nate ned nell nico niko olly ollie ozzie paco paddy pancho pam pepe pili
    reg rafi ritchie robbie ronnie roz sal sammy seb sid steph stevie stu susie tash teddy tess
    tilly tomek toni trish val vic vicki vik viv vlad wes xander zak zeke""")
